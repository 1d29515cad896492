"""The open recordings, their results and what the user has added. Nothing here knows Qt."""
