collect_ignore = ["pond"]
