let roads = Array.init 20000 (fun at -> List.map (fun f -> (at + 1) * f mod 20000) [ 1; 7; 31 ])

let spread start =
  let distances = Array.make 20000 (-1) and queue = Queue.create () in
  let reach distance town =
    if distances.(town) < 0 then begin
      distances.(town) <- distance;
      Queue.add town queue
    end
  in
  reach 0 start;
  while not (Queue.is_empty queue) do
    let town = Queue.take queue in
    List.iter (reach (distances.(town) + 1)) roads.(town)
  done;
  Array.fold_left ( + ) 0 distances

let () =
  let sums = List.init (int_of_string Sys.argv.(1)) spread in
  Printf.printf "%d\n" (List.fold_left ( + ) 0 sums)
