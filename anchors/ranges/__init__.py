"""Line ranges, which have no name to be found by, and so are found by what they hold."""
