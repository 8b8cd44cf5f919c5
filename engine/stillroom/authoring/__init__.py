"""Tools for the authors of policies. Each returns plain data, which the command line and the web page print."""
