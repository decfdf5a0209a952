"""The sandbox backend that forks each worker from a process with the libraries already loaded."""
