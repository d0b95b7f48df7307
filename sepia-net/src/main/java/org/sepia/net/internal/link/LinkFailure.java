package org.sepia.net.internal.link;

/** How far a connection got. It is the cause of the exception with which dialling fails. */
public final class LinkFailure extends Exception {
  /** In the order in which a dialler meets them. */
  public enum Kind {
    UNKNOWN_HOST,
    NO_ANSWER,
    PORT_CLOSED,
    SILENT,
    NOT_SEPIA,
    /** The detail is the fingerprint of the certificate that was shown. */
    WRONG_CERTIFICATE,
    /** The detail is the name of the member that answered. */
    WRONG_MEMBER,
    /** The listener proved who it is, and hung up on seeing the dialler's certificate. */
    NOT_ACCEPTED,
    /** The greeting failed. The detail is a sentence that says why. */
    DECLINED
  }

  private final Kind kind;

  public LinkFailure(Kind kind, String detail) {
    super(detail, null, false, false);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
