"""The REST API. A view parses, authorises, delegates and formats; docs/rest.md is its manual."""
