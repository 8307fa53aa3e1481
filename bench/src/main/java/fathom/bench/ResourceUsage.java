package fathom.bench;

import java.util.List;

/**
 * What a tree of processes cost.
 *
 * @param peakResidentBytes one entry for each process that was sampled, largest first
 */
record ResourceUsage(
    double wallSeconds, double cpuSeconds, List<Long> peakResidentBytes, long peakDiskBytes) {}
