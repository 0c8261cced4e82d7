"""The rules of Da Vinci Code. Nothing here knows how to play well."""
