package capture

// Plain returns what a Buffer of that limit would keep of output.
func Plain(output []byte, limit int) string {
	c := New(limit)
	_, _ = c.Write(output)
	return c.Extract()
}

// Tail returns the end of the output: at most size bytes, and no more than the limit.
func (c *Buffer) Tail(size int) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return plainText(lastLines(c.tail, min(size, c.limit)))
}
