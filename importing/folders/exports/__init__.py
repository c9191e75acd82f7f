"""Our own export format. Every later release must read every version that was ever written."""
