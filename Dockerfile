FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /out/stillpod ./cmd/stillpod && \
    mkdir -m 1777 /out/tmp

FROM scratch
# /tmp is for --self-signed.
COPY --from=build /out/ /
USER 65532:65532
EXPOSE 10250 8080
ENTRYPOINT ["/stillpod"]
