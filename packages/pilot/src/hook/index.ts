export { seatOfSession } from '../state/origins.ts';
