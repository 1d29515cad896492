"""Enhancing files and folders, for the command line and the batch dialog alike.

An `Order` says what is wanted, `plan` turns it into jobs, and a `Batch` runs them."""
