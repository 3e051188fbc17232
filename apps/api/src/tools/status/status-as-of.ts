import { Refusal } from '@muster/domain';
import type { ToolCall } from '../tool.ts';
import type { StatusArguments } from './subordinate-status.ts';

export async function statusAsOf(_asOf: string, _args: StatusArguments, _call: ToolCall): Promise<string> {
  throw new Refusal('invalid_field', 'asOf is not supported by this release; leave it out.');
}
