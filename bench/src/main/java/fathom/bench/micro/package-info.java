/**
 * JMH benchmarks of a worker's hot parts, each in nanoseconds for a state. They may depend on
 * {@code fathom.worker.search}; {@code docs/storage.md} has the command.
 */
package fathom.bench.micro;
