"""split -> score -> pack -> render, without I/O. Its only clocks are the deadline and the trace that it is given."""
