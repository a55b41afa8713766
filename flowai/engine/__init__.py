"""The flow language and its interpreter. Pure: time, flows, HTTP and scripts arrive as `Services`."""
