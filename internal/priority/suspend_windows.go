package priority

// RefuseSuspension has nothing to do: no key suspends a program here.
func RefuseSuspension() (allow func()) { return func() {} }
