"""What Java callers of a library see: classes of their own, which only convert and forward."""
