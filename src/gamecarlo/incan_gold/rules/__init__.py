"""The rules of Incan Gold. Nothing here knows how to play well."""
