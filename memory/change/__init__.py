"""What a change, such as a pull request, does to the memory: `graph audit --base`."""
