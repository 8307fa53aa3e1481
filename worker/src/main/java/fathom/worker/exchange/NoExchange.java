package fathom.worker.exchange;

import fathom.worker.resource.WorkerFault;

/** The exchange of a check in one process, where every candidate stays with its worker. */
public final class NoExchange implements Exchange, Exchange.Links {
  @Override
  public String address() {
    return "local:0";
  }

  @Override
  public Links join(Peers peers) {
    if (peers.addresses().size() > 1) {
      throw new WorkerFault("this worker has no network, but its job has other workers");
    }
    return this;
  }

  @Override
  public void send(int worker, PeerMessage message) {
    throw new IllegalStateException("there is no worker " + worker);
  }

  @Override
  public void flush() {}

  @Override
  public long sentBytes() {
    return 0;
  }

  @Override
  public void close() {}
}
