/**
 * A level from its arrival to its expansion: spools of blocks, lists of candidates, and the
 * frontier that live bits make of the blocks. All of them spill to files. It depends on {@code
 * fathom.worker.resource}, and on {@code fathom.worker.checkpoint.files} to save them.
 */
package fathom.worker.frontier;
