"""Workers that are freshly started, each confined by nono: for macOS, where forking is unsafe."""
