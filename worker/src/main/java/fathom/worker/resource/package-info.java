/**
 * Manages what a job uses of its machine: memory, threads, files. It may depend on {@code
 * fathom.model} and {@code fathom.protocol}, but on no other package of the worker.
 */
package fathom.worker.resource;
