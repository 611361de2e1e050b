/** The id under which the Sessions page opens a session at one of its turns. */
export function turnAddress(sessionId: string, turnId: string | undefined): string {
  return turnId ? `${sessionId}#turn=${turnId}` : sessionId;
}

export function readAddress(address: string): { sessionId: string; turnId: string | undefined } {
  const [sessionId = '', turnId] = address.split('#turn=');
  return { sessionId, turnId };
}
