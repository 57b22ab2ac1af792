export AWS_EC2_METADATA_DISABLED := true

.PHONY: test lint bench

# Needs only Go.
test:
	go test ./...

# Needs golangci-lint 2.
lint:
	go vet ./...
	golangci-lint run ./...

bench:
	go test -run '^$$' -bench . -benchmem -p 1 ./...
