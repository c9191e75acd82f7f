"""What an editor's agent asks for, and what an editor does with it."""
