/**
 * The runs that have spilled, each an SST file in RocksDB. It is the only user of that library, and
 * may depend on {@code visited.run} and what that depends on.
 */
package fathom.worker.visited.stored;
