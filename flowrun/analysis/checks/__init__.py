"""What is wrong with a flow: faults that its arrows show, and faults that show only in play."""
