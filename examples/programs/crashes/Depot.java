import java.util.concurrent.locks.ReentrantLock;

public class Depot {
  static final Object dock = new Object();
  static final ReentrantLock crane = new ReentrantLock();

  static void nap() {
    try { Thread.sleep(300); } catch (InterruptedException e) {}
  }
  static void load() { synchronized (dock) { nap(); crane.lock(); } }
  static void unload() { crane.lock(); nap(); synchronized (dock) {} }
  static void inspect() { nap(); synchronized (dock) {} }

  public static void main(String[] arguments) {
    new Thread(Depot::load, "load \"east\" #2").start();
    new Thread(Depot::unload, "unload").start();
    new Thread(Depot::inspect, "inspect").start();
  }
}
