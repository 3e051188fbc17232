export { seatOfSession } from '../seats/sessions.ts';
