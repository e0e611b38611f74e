package main

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// completionTimeout keeps a cluster that is out of reach from hanging the shell.
const completionTimeout = 5 * time.Second

func (k kubeFlags) completeFlags(root *cobra.Command) {
	// Registering fails only for a flag that does not exist.
	_ = root.RegisterFlagCompletionFunc("namespace", k.completeNames("namespaces", false))
	_ = root.RegisterFlagCompletionFunc("context", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		config, err := k.ToRawKubeConfigLoader().RawConfig()
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		return slices.Sorted(maps.Keys(config.Contexts)), cobra.ShellCompDirectiveNoFileComp
	})
}

func (k kubeFlags) completeNames(resource string, namespaced bool) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
		client, namespace, err := k.connect()
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
		defer cancel()
		var list metav1.PartialObjectMetadataList
		body, err := client.CoreV1().RESTClient().Get().NamespaceIfScoped(namespace, namespaced).Resource(resource).
			SetHeader("Accept", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1").DoRaw(ctx)
		if err != nil || json.Unmarshal(body, &list) != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		for _, item := range list.Items {
			names = append(names, item.Name)
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
