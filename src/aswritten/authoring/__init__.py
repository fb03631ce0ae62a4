"""The authoring API and the types that rules may declare. Light to import."""
