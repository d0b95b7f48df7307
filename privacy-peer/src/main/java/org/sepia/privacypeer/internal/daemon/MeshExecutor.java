package org.sepia.privacypeer.internal.daemon;

import com.google.common.hash.HashCode;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.engine.Inbox;
import org.sepia.internal.engine.Session;
import org.sepia.internal.sharing.Committee;
import org.sepia.mpc.ComputationException;
import org.sepia.privacypeer.internal.mesh.Mesh;

/** Runs assignments on worker threads, over the links to the other privacy peers. */
public final class MeshExecutor implements AssignmentExecutor {

  private final Mesh mesh;
  private final Executor workers;

  public MeshExecutor(Mesh mesh, Executor workers) {
    this.mesh = mesh;
    this.workers = workers;
  }

  @Override
  public Runnable start(Assignment assignment, Consumer<Assignment.Product> done) {
    Run run = new Run(assignment.committee());
    workers.execute(() -> done.accept(assignment.perform(run)));
    return () -> run.stop(assignment.self() + " has left the attempt.");
  }

  private final class Run implements Assignment.Sessions {
    private final Committee committee;
    private @Nullable Inbox current;
    private @Nullable String stopped;

    Run(Committee committee) {
      this.committee = committee;
    }

    @Override
    public <T> T run(HashCode context, Function<Session, T> work) {
      return mesh.run(nextInbox(), context, work);
    }

    private synchronized Inbox nextInbox() {
      if (stopped != null) {
        throw new ComputationException(stopped);
      }
      current = new Inbox(committee);
      return current;
    }

    synchronized void stop(String sentence) {
      stopped = sentence;
      if (current != null) {
        current.fail(sentence);
      }
    }
  }
}
