/**
 * What a job may use of its machine: shares of the heap, pages that are reused, a folder, and an
 * alarm for when one of them fails. It depends on no other part of Fathom.
 */
package fathom.worker.resource;
