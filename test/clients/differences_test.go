package clients

func normalise(transcript string) string { return transcript }

func withoutExtras(transcript string) string { return transcript }
