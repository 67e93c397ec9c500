type instruction = Push of int | Over | Swap | Add | Multiply | Remainder | Jump of int | Halt

let rec run code place stack =
  let next = place + 1 in
  match (code.(place), stack) with
  | Push value, _ -> run code next (value :: stack)
  | Over, _ :: left :: _ -> run code next (left :: stack)
  | Halt, top :: _ -> top
  | Jump target, top :: rest -> run code (if top > 0 then target else next) rest
  | Add, right :: left :: rest -> run code next ((left + right) :: rest)
  | Multiply, right :: left :: rest -> run code next ((left * right) :: rest)
  | Remainder, right :: left :: rest -> run code next ((left mod right) :: rest)
  | Swap, right :: left :: rest -> run code next (left :: right :: rest)
  | _ -> failwith "the stack is too short"

let () =
  let size = int_of_string Sys.argv.(1) in
  let code =
    [| Push size; Push 1; Push 31; Multiply; Over; Add; Push 1000003; Remainder; Swap; Push (-1);
       Add; Swap; Over; Jump 2; Halt |]
  in
  Printf.printf "%d\n" (run code 0 [])
