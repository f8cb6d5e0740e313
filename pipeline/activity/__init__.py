"""What was done and when: the value-free audit log, and its reports."""
