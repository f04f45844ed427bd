"""The one parser of requests: from what a user typed to wishes, each with its sign."""
