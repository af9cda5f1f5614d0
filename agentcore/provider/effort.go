package provider

func normalEffort(effort string) string { return normalName(effort) }
