/** Fingerprints in bulk, as flat arrays of records that can be sorted. It depends on nothing. */
package fathom.worker.records;
