"""All that is kept in the store's folder. Private."""
