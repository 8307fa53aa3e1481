/**
 * What a job may use of its machine: shares of the heap, pages that are reused, a folder, and an
 * alarm for when one of them fails. It depends on {@code fathom.protocol} alone.
 */
package fathom.worker.resource;
