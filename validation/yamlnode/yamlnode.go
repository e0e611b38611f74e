// Package yamlnode reads a YAML mapping's entries for stillpod's own readers, which keep the nodes
// so that each error has a line. It can change in any release.
package yamlnode

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
)

// maxMergedKeys bounds the library, which compares each key of a mapping with every other.
const maxMergedKeys = 5000

// An Entry is a key and its value, either of which may be an alias.
type Entry struct{ Key, Value *yaml.Node }

// Entries returns a mapping's own entries, repeats included, and then the others that << brings.
func Entries(mapping *yaml.Node) (entries []Entry, err error) {
	var merged map[string]yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].ShortTag() != "!!merge" {
			entries = append(entries, Entry{Key: pair[0], Value: pair[1]})
			continue
		}
		if merged != nil {
			return nil, fmt.Errorf("line %d: a second << in one mapping", pair[0].Line)
		} else if merged, err = resolve(pair[0], pair[1]); err != nil {
			return nil, err
		}
	}
	for _, entry := range entries {
		delete(merged, Resolved(entry.Key).Value)
	}
	for _, key := range slices.Sorted(maps.Keys(merged)) {
		value := merged[key]
		entries = append(entries, Entry{Key: aliasOf(&yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: key, Line: value.Line}), Value: aliasOf(&value)})
	}
	return entries, nil
}

// aliasOf marks what a merge brings as the repeat that it is, for a reader that bounds those.
func aliasOf(node *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.AliasNode, Alias: Resolved(node), Line: node.Line}
}

// Resolved returns what an alias stands for, and any other node as it is.
func Resolved(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

// resolve words its own errors, since the library's quote the file, which may hold secrets.
func resolve(mergeKey, sources *yaml.Node) (map[string]yaml.Node, error) {
	merged, room := map[string]yaml.Node{}, maxMergedKeys
	mapping := yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{mergeKey, Resolved(sources)}}
	if Resolved(sources).ShortTag() != "!!null" && (!fits(sources, &room) || mapping.Decode(&merged) != nil) {
		return nil, fmt.Errorf("line %d: << takes a mapping, or a list of mappings, with at most 5,000 keys, no key twice, and no long chain or loop of merges", mergeKey.Line)
	}
	return merged, nil
}

// fits takes from room for each source of a merge, and for each of their keys.
func fits(sources *yaml.Node, room *int) bool {
	sources = Resolved(sources)
	*room -= 1 + len(sources.Content)/2
	for i, child := range sources.Content {
		isSource := sources.Kind == yaml.SequenceNode || i%2 == 1 && sources.Content[i-1].ShortTag() == "!!merge"
		if *room < 0 || isSource && !fits(child, room) {
			return false
		}
	}
	return *room >= 0
}
