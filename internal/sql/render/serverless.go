package render

// Serverless marks a connection that has no server, and so needs none of a [Result]'s
// settings. It adds no exported name to a type that embeds it.
type Serverless struct{}

func (Serverless) serverless() {}

// IsServerless reports whether conn embeds [Serverless].
func IsServerless(conn any) bool {
	_, is := conn.(interface{ serverless() })
	return is
}
