FROM scratch
COPY workload version /
ENTRYPOINT ["/workload"]
