//! Which CPUs exist, their classes and caches, and where to place a thread.
