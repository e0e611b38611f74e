package diff

import "slices"

// Keys returns, sorted, the keys that were added, changed or removed.
func Keys(old, new map[string]string) []string {
	var keys []string
	for key, value := range new {
		if stored, present := old[key]; !present || stored != value {
			keys = append(keys, key)
		}
	}
	for key := range old {
		if _, present := new[key]; !present {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
