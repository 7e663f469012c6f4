/** A decision that only the user can make. It is returned beside `status: "needs_user_input"`, never thrown. */
export interface Question {
  /** Stable across releases. */
  id: string;
  message: string;
  options: { id: string; label: string }[];
}
