"""Score one set of analyses against another: pair them, settle their labels, count, and report."""
