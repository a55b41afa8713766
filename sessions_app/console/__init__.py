"""The frozen-session console: incidents, repairs and live sessions."""
